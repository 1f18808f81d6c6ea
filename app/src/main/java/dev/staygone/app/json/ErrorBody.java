package dev.staygone.app.json;

import dev.staygone.spi.Advice;

/** Why a command or a request did not succeed. */
public record ErrorBody(Advice error) {}
