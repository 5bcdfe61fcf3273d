/** An application module needs only the API; the disk store is found as a service. */
module dev.larder.examples.disk {
    requires dev.larder;
}
