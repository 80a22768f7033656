package io.crypten4j.data.internal.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Checks the columns and the shared texts that a workbook's cells refer to. The library would fill
 * the heap on its way to one that is far off, and take a text that is missing for an empty one.
 */
final class CellReferences {
  private static final Pattern ADDRESS = Pattern.compile("\\$?[A-Za-z]{1,3}\\$?\\d+");

  private final XMLInputFactory factory = XMLInputFactory.newFactory();
  private long texts;
  private long lastUsed = -1;

  private CellReferences() {
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
  }

  /** Any part may be a sheet or the list of texts, whatever its name. */
  static void check(ZipFile zip) throws IOException {
    CellReferences references = new CellReferences();
    for (ZipEntry part : zip.stream().toList()) {
      try (InputStream in = zip.getInputStream(part)) {
        references.scan(in);
      }
    }
    if (references.lastUsed >= references.texts) {
      throw new IOException("a cell has a shared text that the workbook lacks");
    }
  }

  private void scan(InputStream part) throws IOException {
    boolean inSheet = false;
    boolean shared = false;
    try {
      for (XMLStreamReader xml = factory.createXMLStreamReader(part); xml.hasNext(); ) {
        String element = xml.next() == XMLStreamConstants.START_ELEMENT ? xml.getLocalName() : "";
        inSheet |= element.equals("sheetData");
        if (element.equals("si")) {
          texts++;
        } else if (inSheet && element.equals("c")) {
          requireAddress(xml.getAttributeValue(null, "r"));
          shared = "s".equals(xml.getAttributeValue(null, "t"));
        } else if (shared && element.equals("v")) {
          String index = xml.getElementText();
          lastUsed = index.isEmpty() ? lastUsed : Math.max(lastUsed, Integer.parseInt(index));
          shared = false;
        }
      }
    } catch (XMLStreamException e) {
      // Pictures and the like are no XML.
      if (inSheet) {
        throw new IOException("a sheet is malformed", e);
      }
    }
  }

  private static void requireAddress(@Nullable String address) throws IOException {
    if (address != null && !ADDRESS.matcher(address).matches()) {
      throw new IOException("a cell has an impossible address");
    }
  }
}
