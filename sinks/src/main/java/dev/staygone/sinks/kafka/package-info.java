/** A compacted Kafka topic with one message for each record. Internal. */
@NullMarked
package dev.staygone.sinks.kafka;

import org.jspecify.annotations.NullMarked;
