package io.cubeline.sandbox.service;

/** Where a server is reached, written as its clients take it. */
public record Endpoint(String name, String address) {}
