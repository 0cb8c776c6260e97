package dev.bqgate.dialect.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ViewReplacementsTest {
  @Test
  void aViewComesAfterThoseItReadsAndReadsTheirNewShape() {
    TestSchemas schemas =
        new TestSchemas()
            .view("a_count", "SELECT COUNT(items.sku) WITHIN RECORD AS n FROM [p:d.b_skus] -- last")
            .view("b_skus", "SELECT id, items.sku FROM [d.orders]");

    List<ViewReplacements.Replacement> views = ViewReplacements.of(schemas, "p:d");

    assertThat(views).extracting(view -> view.view().table()).containsExactly("b_skus", "a_count");
    assertThat(views.get(0).ddl().sql())
        .isEqualToIgnoringWhitespace(
            """
            CREATE OR REPLACE VIEW `p.d.b_skus` AS
            SELECT orders.id, ARRAY(
              SELECT AS STRUCT each_items.sku
              FROM UNNEST(orders.items) AS each_items WITH OFFSET AS items_offset ORDER BY items_offset) AS items
            FROM p.d.orders;""");
    assertThat(views.get(1).ddl().sql())
        .contains("UNNEST(b_skus.items)", "FROM p.d.b_skus")
        .endsWith("-- last\n;");
  }

  @Test
  void aRefusalStopsOnlyTheViewsThatDependOnIt() {
    TestSchemas schemas =
        new TestSchemas()
            .view("bad", "SELECT HASH(id) h FROM [d.t]")
            .view("cycle", "SELECT id FROM [d.cycle]")
            .view("dependent", "SELECT h FROM [d.bad]")
            .view("good", "SELECT id FROM [d.t]");

    List<ViewReplacements.Replacement> views = ViewReplacements.of(schemas, "d");

    assertThat(views)
        .extracting(view -> view.ddl() != null)
        .containsExactly(false, false, false, true);
    assertThat(views.get(0).refusal()).contains("HASH has no equivalent");
    assertThat(views.get(2).refusal()).contains("d.bad cannot be replaced");
  }
}
