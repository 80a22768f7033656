package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Workbooks. The first sample is the parts of one, with a zero between each two, and the target
 * makes their archive. The second is that archive itself.
 */
final class WorkbookTarget extends SampleTarget {
  private static final List<String> NAMES =
      List.of(
          "xl/worksheets/s.xml",
          "xl/sharedStrings.xml",
          "xl/styles.xml",
          "xl/workbook.xml",
          "xl/_rels/workbook.xml.rels",
          "[Content_Types].xml");
  private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

  static final String PARTS =
      String.join(
          "\0",
          """
          <worksheet><sheetData>\
          <row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>x</t></is></c><c r="C1" t="s"><v>1</v></c></row>\
          <row r="2"><c r="A2" s="3"><v>7</v></c><c r="B2" s="1"><v>44196.5</v></c><c r="C2" s="2"><f t="shared" ref="C2:C3" si="0">A2*2</f><v>0.125</v></c></row>\
          <row r="3"><c r="A3" t="b"><v>1</v></c><c r="B3" t="e"><v>#N/A</v></c><c r="C3" t="n"><f t="shared" si="0"/><v>1.5E-3</v></c></row>\
          </sheetData></worksheet>""",
          "<sst><si><t>id</t></si><si><r><t>ra</t></r><r><t>te</t></r></si></sst>",
          """
          <styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red]0.0%"/><numFmt numFmtId="165" formatCode="00000"/></numFmts>\
          <cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>""",
          """
          <workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><workbookPr date1904="false"/>\
          <sheets><sheet name="Data" sheetId="1" state="visible" r:id="r1"/></sheets></workbook>""",
          "<Relationships><Relationship Id=\"r1\" Target=\"worksheets/s.xml\"/></Relationships>",
          """
          <Types><Override PartName="/xl/workbook.xml" ContentType="@sheet.main+xml"/>\
          <Override PartName="/xl/sharedStrings.xml" ContentType="@sharedStrings+xml"/>\
          <Override PartName="/xl/styles.xml" ContentType="@styles+xml"/></Types>"""
              .replace("@", TYPE));

  private final Path file;

  WorkbookTarget(Path folder) throws IOException {
    super(List.of(PARTS.getBytes(ISO_8859_1), archive(PARTS)));
    file = folder.resolve("book.xlsx");
  }

  static byte[] archive(String parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    String[] contents = parts.split("\0", NAMES.size());
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < contents.length; i++) {
        ZipEntry entry = new ZipEntry(NAMES.get(i));
        entry.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        zip.write(contents[i].getBytes(ISO_8859_1));
      }
    }
    return bytes.toByteArray();
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) {
    if (sample == 0) {
      return Edits.ofXml(bytes, random);
    }
    byte[] archive = bytes.clone();
    archive[random.nextInt(archive.length)] = (byte) random.nextInt();
    return archive;
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    return Tables.reads(
        Inputs.write(file, sample == 0 ? archive(new String(bytes, ISO_8859_1)) : bytes));
  }
}
