package dev.bqgate.sandbox.job;

import java.io.IOException;

/**
 * What a job does. Creating it checks the configuration, and an error there refuses the request. An
 * error from {@link #run} is the job's outcome.
 */
interface Work {
  String location();

  void run(Job job) throws IOException;
}
