package dev.bqgate.dialect.syntax.printer;

/**
 * A comment to print with a tree.
 *
 * @param offset where it stands in the text that the tree's positions refer to
 * @param text the comment in GoogleSQL, with its delimiters
 * @param trailing whether code precedes it on its line, so that it belongs to that code
 */
public record Comment(int offset, String text, boolean trailing) {}
