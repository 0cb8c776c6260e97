/** The backend that runs statements on a gateway, over HTTP. */
@NullMarked
package dev.bqgate.driver.remote;

import org.jspecify.annotations.NullMarked;
