package dev.larder.tck;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jsr107.tck.CacheTest;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.Suite;
import org.junit.runners.model.InitializationError;
import org.junit.runners.model.RunnerBuilder;
import org.junit.runners.model.Statement;

/** Runs every test class in the TCK's jar, and fails unless each test that {@link TckRun} promises has passed. */
public final class TckRunner extends Suite {
    /** It always fails, to show that an exclude list is in use, and is the only entry of the official one. */
    private static final String DUMMY_TEST = "org.jsr107.tck.CachingTest#dummyTest";

    private final TckRun run;

    public TckRunner(Class<?> runClass, RunnerBuilder builder)
            throws InitializationError, IOException, URISyntaxException, ClassNotFoundException,
                    NoTestsRemainException {
        super(builder, runClass, testClasses());
        run = runClass.getAnnotation(TckRun.class);
        List<String> leftOut = new ArrayList<>(List.of(run.notApplicable()));
        leftOut.add(DUMMY_TEST);
        filter(without(leftOut));
    }

    @Override
    protected Statement childrenInvoker(RunNotifier notifier) {
        Statement tests = super.childrenInvoker(notifier);
        return new Statement() {
            @Override
            public void evaluate() throws Throwable {
                try (Tally tally = new Tally(notifier)) {
                    tests.evaluate();
                    tally.requirePassed(run.tests());
                }
                System.out.printf("%s: %d of %2$d TCK tests passed, none skipped%n", getName(), run.tests());
            }
        };
    }

    private static Class<?>[] testClasses() throws IOException, URISyntaxException, ClassNotFoundException {
        Path jarPath = Path.of(CacheTest.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<Class<?>> classes = new ArrayList<>();
        try (JarFile jar = new JarFile(jarPath.toFile())) {
            for (String file : jar.stream().map(JarEntry::getName).sorted().toList()) {
                if (file.endsWith("Test.class") && !file.contains("/Abstract")) {
                    String name = file.replace(".class", "").replace('/', '.');
                    // Not initialised yet: the run has to set up its container and its server first.
                    classes.add(Class.forName(name, false, CacheTest.class.getClassLoader()));
                }
            }
        }
        return classes.toArray(Class<?>[]::new);
    }

    private static Filter without(List<String> names) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return !names.contains(test.getClassName())
                        && !names.contains(test.getClassName() + "#" + test.getMethodName());
            }

            @Override
            public String describe() {
                return "all but " + names;
            }
        };
    }
}
