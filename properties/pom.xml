<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.latchwork</groupId>
    <artifactId>latchwork-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>latchwork-properties</artifactId>
  <name>Latchwork properties</name>
  <description>Seeded, stateful properties against the specifications, with injected faults.</description>

  <dependencies>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-algorithms</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-specs</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-harness-kit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-examples</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The library's test helpers are shared as source, since a test jar would be published. -->
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.parent.basedir}/algorithms/src/test/java/io/latchwork/testing</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
