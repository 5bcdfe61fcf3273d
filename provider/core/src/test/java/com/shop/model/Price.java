package com.shop.model;

import java.io.Serializable;

public record Price(long cents) implements Serializable {}
