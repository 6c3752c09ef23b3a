// Command duck runs its argument as SQL on DuckDB and does nothing else, so that it can be timed as a whole process.
package main

import (
	"database/sql"
	"log"
	"os"

	_ "github.com/duckdb/duckdb-go/v2"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: duck SQL")
	}
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err == nil {
		_, err = db.Exec(os.Args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}
