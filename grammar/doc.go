// Package grammar holds the SQL grammar and the parser that ANTLR generates from it.
// Only package ast uses it. Regenerating needs ANTLR 4.13.2, as antlr4 on the PATH.
package grammar

//go:generate go run generate.go
