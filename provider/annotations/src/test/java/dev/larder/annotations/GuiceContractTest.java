package dev.larder.annotations;

import java.util.function.Function;

class GuiceContractTest extends AllContracts {
    @Override
    Function<Class<?>[], Application> container() {
        return GuiceApplication::start;
    }
}
