// Open, since Gson reads its classes by reflection.
open module io.crypten4j.data {
  requires transitive io.crypten4j.nn;
  requires static org.jspecify;
  requires aircompressor;
  requires com.google.gson;
  requires io.crypten4j.crypto;
  requires java.xml;
  requires org.apache.commons.csv;
  requires org.apache.tika.core;
  requires org.apache.tika.parser.txt;
  requires org.dhatim.fastexcel.reader;

  // For Tika and the copy of Parquet.
  requires com.github.albfernandez.juniversalchardet;
  requires java.sql;
  requires org.locationtech.jts;
  requires org.slf4j;

  exports io.crypten4j.data;
  exports io.crypten4j.data.spi;
}
