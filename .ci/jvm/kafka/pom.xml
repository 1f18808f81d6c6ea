<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.staygone</groupId>
  <artifactId>test-server-kafka</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <description>The jars that Server.java runs on. It is no part of the build.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.4.0</version>
    </dependency>
  </dependencies>
</project>
