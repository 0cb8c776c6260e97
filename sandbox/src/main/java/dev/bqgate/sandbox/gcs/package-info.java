/** Cloud Storage: buckets and objects on disk, and the JSON API over them. */
@NullMarked
package dev.bqgate.sandbox.gcs;

import org.jspecify.annotations.NullMarked;
