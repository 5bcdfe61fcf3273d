<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>larder-stress</artifactId>
  <name>Larder memory-ordering tests</name>
  <description>jcstress tests of the lock-free reads. An ordinary build only compiles them.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.compiler.proc>none</maven.compiler.proc>
    <jcstress.version>0.16</jcstress.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- mvn -q -Dquick -Pjcstress -pl provider/stress -am compile [-Djcstress="-m default"] -->
    <profile>
      <id>jcstress</id>
      <properties>
        <maven.compiler.proc>full</maven.compiler.proc>
        <jcstress>-m quick</jcstress>
      </properties>
      <build>
        <!-- Apart, or classes compiled without the processor would count as up to date. -->
        <directory>${project.basedir}/target/jcstress</directory>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>jcstress</id>
                <goals>
                  <goal>exec</goal>
                </goals>
                <phase>compile</phase>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <workingDirectory>${project.build.directory}</workingDirectory>
                  <commandlineArgs>-classpath %classpath org.openjdk.jcstress.Main -strideCount 4 ${jcstress}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
