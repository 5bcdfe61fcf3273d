package com.shop.model;

import java.io.Serializable;

public record Product(String name, Object detail) implements Serializable {}
