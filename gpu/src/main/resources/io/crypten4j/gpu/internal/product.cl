// out += a b modulo 2^64, for matrices whose entries are found through tables of offsets.
// A work group of SIDE x SIDE items computes a tile of TILE x TILE sums, STEP terms at a time.
#define TILE (SIDE * EACH)
#define ITEMS (SIDE * SIDE)

// Where one matrix's tables start, and whether its rows lie side by side in memory.
#define GROUPS(m) m.s0
#define ROWS(m) m.s1
#define COLUMNS(m) m.s2
#define ROWS_ADJACENT(m) m.s3

// 64-bit atomics are optional, but two 32-bit ones with a carry give the same total in any order.
void add_atomically(global ulong *target, ulong value) {
  volatile global uint *halves = (volatile global uint *)target;
  uint low = (uint)value;
  uint before = atomic_add(halves, low);
  atomic_add(halves + 1, (uint)(value >> 32) + (before + low < before ? 1 : 0));
}

// Copies TILE lines of STEP terms, with neighbouring items reading neighbouring words.
void load(local ulong *tile, global const ulong *words, int start,
          global const int *lines, int lineCount, global const int *terms, int termCount,
          int linesAdjacent, int item) {
  for (int i = item; i < TILE * STEP; i += ITEMS) {
    int line = linesAdjacent ? i % TILE : i / STEP;
    int term = linesAdjacent ? i / TILE : i % STEP;
    tile[term * (TILE + 1) + line] =
        line < lineCount && term < termCount ? words[start + lines[line] + terms[term]] : 0;
  }
}

// The depth is cut into parts of `span` terms, so that a small result still fills the device.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void product(global const ulong *a, global const ulong *b, global ulong *out,
             global const int *tables, int4 ta, int4 tb, int4 tout,
             int rows, int depth, int columns, int span, int atomically) {
  local ulong left[STEP * (TILE + 1)];
  local ulong right[STEP * (TILE + 1)];
  int item = get_local_id(0);
  int across = (columns + TILE - 1) / TILE;
  int down = (rows + TILE - 1) / TILE;
  int parts = (depth + span - 1) / span;
  int block = get_group_id(0);
  int column = block % across * TILE;
  int row = block / across % down * TILE;
  int first = block / across / down % parts * span;
  int group = block / across / down / parts;
  int end = first + min(span, depth - first);
  int x = item % SIDE;
  int y = item / SIDE;

  ulong sums[EACH][EACH];
  for (int i = 0; i < EACH; i++) {
    for (int j = 0; j < EACH; j++) {
      sums[i][j] = 0;
    }
  }
  // No part is empty. PoCL 5 gets the sums wrong if a loop with these barriers may be skipped.
  int k = first;
  do {
    load(left, a, tables[GROUPS(ta) + group], tables + ROWS(ta) + row, rows - row,
         tables + COLUMNS(ta) + k, end - k, ROWS_ADJACENT(ta), item);
    load(right, b, tables[GROUPS(tb) + group], tables + COLUMNS(tb) + column, columns - column,
         tables + ROWS(tb) + k, end - k, !ROWS_ADJACENT(tb), item);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int term = 0; term < STEP; term++) {
      for (int i = 0; i < EACH; i++) {
        ulong factor = left[term * (TILE + 1) + y + i * SIDE];
        for (int j = 0; j < EACH; j++) {
          sums[i][j] += factor * right[term * (TILE + 1) + x + j * SIDE];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    k += STEP;
  } while (k < end);
  for (int i = 0; i < EACH; i++) {
    for (int j = 0; j < EACH; j++) {
      int r = row + y + i * SIDE;
      int c = column + x + j * SIDE;
      if (r < rows && c < columns) {
        int at = tables[GROUPS(tout) + group] + tables[ROWS(tout) + r] + tables[COLUMNS(tout) + c];
        if (atomically) {
          add_atomically(out + at, sums[i][j]);
        } else {
          out[at] = sums[i][j];
        }
      }
    }
  }
}
