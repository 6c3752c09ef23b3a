package sqldriver_test

import (
	"database/sql"
	"fmt"
	"log"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/sqldriver"
)

func ExampleNewConnector() {
	session, err := sqlcgen.NewSession(sqlcgen.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	type Reading struct{ Celsius float64 }
	if err := sqlcgen.Register(session, "readings", []Reading{{18}, {21}, {-40}}); err != nil {
		log.Fatal(err)
	}

	db := sql.OpenDB(sqldriver.NewConnector(session))
	var mean float64
	err = db.QueryRow("SELECT avg(celsius) FROM readings WHERE celsius > ?", 0).Scan(&mean)
	fmt.Println(mean, err, db.Close())
	// Output: 19.5 <nil> <nil>
}
