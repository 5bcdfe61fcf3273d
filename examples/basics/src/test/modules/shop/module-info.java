/** A user's module. It opens and exports nothing, and Larder must still copy its values. */
module shop {
    requires dev.larder;
}
