/** The home folder and its files, read into typed settings. */
@NullMarked
package dev.bqgate.gateway.config;

import org.jspecify.annotations.NullMarked;
