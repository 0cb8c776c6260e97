/** Cloud Storage and Google's resumable uploads, over the driver's transport and credentials. */
@NullMarked
package dev.bqgate.gateway.cloudstorage;

import org.jspecify.annotations.NullMarked;
