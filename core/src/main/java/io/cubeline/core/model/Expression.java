package io.cubeline.core.model;

import io.cubeline.core.type.DataType;

/**
 * A typed expression over a cube's tables, with computed columns expanded. A plain column is one
 * too. Only the {@code expressions} module makes and reads its texts.
 *
 * @param sql in Cubeline's SQL, with each column written as {@code "alias"."column"}
 * @param identity equal in two definitions when they mean the same value: it holds the join path of
 *     each column, and none of the names that a cube file gives
 */
public record Expression(String sql, DataType type, String identity) {}
