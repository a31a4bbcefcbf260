package org.apache.hudi.dataframe.parity

import org.apache.hudi.DataSourceWriteOptions.{DELETE_OPERATION_OPT_VAL, OPERATION}
import org.apache.hudi.dataframe.parity.harness.{Options, Parity}
import org.apache.spark.sql.functions.{col, lit}
import org.scalatest.funsuite.AnyFunSuite

final case class Address(city: String, zip: Option[Int])

final case class Order(id: Int, p: String, ts: Long, address: Address, items: Seq[String])

/** The writer as a Scala job uses it: typed Datasets, Hudi's option constants, and the table itself as input. */
class ScalaJobTest extends AnyFunSuite {
  private val stored = Seq(
    Order(1, "a", 5, Address("Oslo", Some(150)), Seq("tea")),
    Order(2, "a", 5, Address("Lima", None), Seq.empty))

  private def upsert(orders: Seq[Order]): Parity.Step = table => {
    val spark = table.spark
    import spark.implicits._
    orders.toDS().write.format("hudi").options(table.options()).mode("append").save()
  }

  test("upserts a Dataset of case classes") {
    Parity
      .table(Options.ORDERED)
      .step(upsert(stored))
      .step(upsert(Seq(stored(0).copy(ts = 6, items = Seq("tea", "milk")), stored(1).copy(ts = 4, items = Seq("late")))))
      .expect("id,address,items", "1,(Oslo,150),[tea,milk]", "2,(Lima,null),[]")
  }

  test("updates and deletes rows that it reads from the same table") {
    Parity
      .table(Options.ORDERED, Options.MOR)
      .step(upsert(stored))
      .step { table =>
        table.writer(table.read().withColumn("ts", col("ts") + lit(1))).save()
        table.writer(table.read().where(col("id") === 2)).option(OPERATION.key, DELETE_OPERATION_OPT_VAL).save()
      }
      .expect("id,ts", "1,6")
  }
}
