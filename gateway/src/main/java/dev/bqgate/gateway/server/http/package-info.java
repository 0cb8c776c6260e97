/** What the gateway's endpoints share: one request and its reply, logins, and open connections. */
@NullMarked
package dev.bqgate.gateway.server.http;

import org.jspecify.annotations.NullMarked;
