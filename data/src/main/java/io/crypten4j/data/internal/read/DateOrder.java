package io.crypten4j.data.internal.read;

/** Which of the first two numbers in a date such as 03/04/2020 is the day. */
public enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST,
  /** The dates tell nothing about it, as 2020-04-03 and 3 Apr 2020 do not. */
  UNKNOWN
}
