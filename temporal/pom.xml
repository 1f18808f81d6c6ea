<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.staygone</groupId>
    <artifactId>staygone</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>staygone-temporal</artifactId>
  <description>Core's jobs as Temporal workflows, for many machines.</description>

  <dependencies>
    <dependency>
      <groupId>dev.staygone</groupId>
      <artifactId>staygone-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.temporal</groupId>
      <artifactId>temporal-sdk</artifactId>
      <version>1.38.0</version>
    </dependency>
  </dependencies>
</project>
