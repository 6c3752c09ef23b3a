// Package sales holds the queries of a report. Running go generate compiles them to
// report, a static executable that needs neither Go nor sqlc-gen where it runs:
//
//	go generate
//	./report Revenue -t orders=sample/orders.csv -p since=2026-02-01
package sales

//go:generate sqlc-gen build report.sql -o report
