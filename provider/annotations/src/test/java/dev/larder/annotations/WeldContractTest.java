package dev.larder.annotations;

import java.util.function.Function;

class WeldContractTest extends AllContracts {
    @Override
    Function<Class<?>[], Application> container() {
        return WeldApplication::start;
    }
}
