package dev.bqgate.driver.bigquery.transport;

import java.io.IOException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpRequestBase;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.protocol.HttpContext;

/** Sends each request where {@link Endpoints#reroute} says. */
@SuppressWarnings("deprecation") // The superclass leaves two deprecated methods abstract.
final class ReroutingClient extends CloseableHttpClient {
  private final CloseableHttpClient client;
  private final Endpoints endpoints;

  ReroutingClient(CloseableHttpClient client, Endpoints endpoints) {
    this.client = client;
    this.endpoints = endpoints;
  }

  @Override
  protected CloseableHttpResponse doExecute(
      HttpHost target, HttpRequest request, HttpContext context) throws IOException {
    HttpRequestBase addressed = (HttpRequestBase) request;
    addressed.setURI(endpoints.reroute(addressed.getURI()));
    return client.execute(addressed, context);
  }

  @Override
  public org.apache.http.params.HttpParams getParams() {
    return client.getParams();
  }

  @Override
  public org.apache.http.conn.ClientConnectionManager getConnectionManager() {
    return client.getConnectionManager();
  }

  /** The connections belong to the {@link HttpPool}. */
  @Override
  public void close() {}
}
