package dev.bqgate.gateway.cloudstorage;

/** One content of an object. Its generation changes with the content and with nothing else. */
public record StoredObject(ObjectName name, long generation, long size) {}
