package dev.larder.tck;

import org.junit.BeforeClass;
import org.junit.runner.RunWith;

/** The whole TCK, with the annotations on Guice. */
@RunWith(TckRunner.class)
@TckRun(tests = 490)
public class GuiceTckTest {
    @BeforeClass
    public static void start() {
        ContainerBeans.startGuice();
    }
}
