package io.cubeline.query.sql;

import io.cubeline.expressions.syntax.Application;
import io.cubeline.expressions.syntax.Parser;
import io.cubeline.query.cubes.SourceTable;
import io.cubeline.query.cubes.View;
import io.cubeline.query.exec.Budget;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;

/**
 * A query as Calcite's relational algebra, with {@link Opaque} expressions.
 *
 * @param root it may have more columns than the result, for sorting by
 */
public record Algebra(RelRoot root) {
  /** Each use of a WITH counts, since a chain of them can double at each link. */
  private static final int MOST_SELECTS = 2000;

  private static final SqlToRelConverter.Config CONFIG =
      SqlToRelConverter.config()
          .withExpand(false)
          .withTrimUnusedFields(false)
          .withDecorrelationEnabled(false)
          .withRelBuilderConfigTransform(
              builder ->
                  builder
                      .withSimplify(false)
                      .withSimplifyValues(false)
                      .withSimplifyLimit(false)
                      .withBloat(-1)
                      .withPushJoinCondition(false)
                      .withPruneInputOfAggregate(false)
                      .withAggregateUnique(true));

  /** A source table, to Calcite. */
  static final class Table extends AbstractTable {
    private final SourceTable source;

    Table(SourceTable source) {
      this.source = source;
    }

    SourceTable source() {
      return source;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      source.columns().forEach(column -> row.add(column.name(), Opaque.anyType(types)));
      return row.build();
    }
  }

  public static Algebra of(String sql, Parser parser, View view, Budget budget) {

    SqlNode query = new Rewriter(sql).query(parser.statement(sql));
    CalciteCatalogReader catalog = catalog(view.tables());
    Validator validator = new Validator(catalog, view);
    try {
      SqlNode valid = validator.validate(query);
      return new Algebra(
          new Converter(validator, catalog, budget).convertQuery(valid, false, true));
    } catch (CalciteContextException e) {
      throw validator.explain(e);
    }
  }

  /** A table of a database also goes by its own name, unless another has that too. */
  private static CalciteCatalogReader catalog(List<SourceTable> tables) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    for (SourceTable table : tables) {
      String name = table.name();
      String bare = bareName(table);
      if (!bare.equals(name)) {
        String database = name.substring(0, name.length() - bare.length() - 1);
        CalciteSchema schema = root.getSubSchema(database, false);
        (schema != null ? schema : root.add(database, new AbstractSchema()))
            .add(bare, new Table(table));
      }
      if (bare.equals(name)
          || tables.stream().filter(other -> bareName(other).equalsIgnoreCase(bare)).count() == 1) {
        root.add(bare, new Table(table));
      }
    }
    return new CalciteCatalogReader(
        root,
        List.of(),
        new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT),
        new CalciteConnectionConfigImpl(new Properties())
            .set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
  }

  private static String bareName(SourceTable table) {
    return table.name().substring(table.name().lastIndexOf('.') + 1);
  }

  private static final class Converter extends SqlToRelConverter {
    private final Budget budget;
    private int selects;

    Converter(Validator validator, CalciteCatalogReader catalog, Budget budget) {
      super(
          (type, text, schemaPath, viewPath) -> {
            throw new IllegalStateException("there are no views");
          },
          validator,
          catalog,
          cluster(catalog.getTypeFactory()),
          call -> Converter::convertCall,
          Algebra.CONFIG);
      this.budget = budget;
    }

    private static RelOptCluster cluster(RelDataTypeFactory types) {
      RelOptCluster cluster =
          RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(types));
      // The default compiles its handlers, which costs a new process more than all the rest.
      cluster.setMetadataQuerySupplier(
          () ->
              new RelMetadataQuery(
                  new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)));
      return cluster;
    }

    /** Leaves each call as it is, where Calcite's own rules would rewrite it by its types. */
    private static RexNode convertCall(SqlRexContext context, SqlCall call) {
      if (call.getKind() == SqlKind.AS || call.getKind() == SqlKind.CAST) {
        return context.convertExpression(call.operand(0));
      }
      List<RexNode> operands =
          call.getOperandList().stream().map(context::convertExpression).toList();
      RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
      return context
          .getRexBuilder()
          .makeCall(
              type != null ? type : Opaque.anyType(context.getTypeFactory()),
              call.getOperator(),
              operands);
    }

    @Override
    public RelNode convertSelect(SqlSelect select, boolean top) {
      budget.checkTime();
      if (++selects > MOST_SELECTS) {
        throw Application.at(
            select,
            "Written out in full, the query has over " + MOST_SELECTS + " SELECTs. Split it up.");
      }
      return super.convertSelect(select, top);
    }
  }
}
