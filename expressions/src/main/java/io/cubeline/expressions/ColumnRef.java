package io.cubeline.expressions;

/** A source column, spelled as its table's schema spells it, under its table's alias in a cube. */
public record ColumnRef(String alias, String column) {}
