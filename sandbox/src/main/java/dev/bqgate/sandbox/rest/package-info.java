/** The routes of BigQuery's REST API v2, and the JSON form of its resources. */
@NullMarked
package dev.bqgate.sandbox.rest;

import org.jspecify.annotations.NullMarked;
