package generated

// These are the queries as a programmer would write them, with the same results.

func filterLoop(orders []Order, least float64) (rows []FilterRow) {
	for i := range orders {
		if o := &orders[i]; o.Total >= least && o.Quantity < 5 {
			rows = append(rows, FilterRow{o.ID, o.Total})
		}
	}
	return rows
}

func byCustomerLoop(orders []Order) (rows []ByCustomerRow) {
	positions := map[int64]int{}
	for i := range orders {
		o := &orders[i]
		at, seen := positions[o.CustomerID]
		if !seen {
			at, rows = len(rows), append(rows, ByCustomerRow{CustomerID: o.CustomerID})
			positions[o.CustomerID] = at
		}
		rows[at].Orders++
		rows[at].Total += o.Total
	}
	return rows
}

func byProductLoop(orders []Order) (rows []ByProductRow) {
	positions := map[string]int{}
	for i := range orders {
		o := &orders[i]
		at, seen := positions[o.Product]
		if !seen {
			at, rows = len(rows), append(rows, ByProductRow{Product: o.Product})
			positions[o.Product] = at
		}
		rows[at].Orders++
		rows[at].Total += o.Total
	}
	return rows
}

func byRegionLoop(customers []Customer, orders []Order) (rows []ByRegionRow) {
	regions := make(map[int64]int32, len(customers))
	for _, c := range customers {
		regions[c.ID] = c.Region
	}
	totals := map[int32]float64{}
	for i := range orders {
		if region, ok := regions[orders[i].CustomerID]; ok {
			totals[region] += orders[i].Total
		}
	}
	for region, total := range totals {
		rows = append(rows, ByRegionRow{region, total})
	}
	return rows
}

// refundedLoop builds its map from the smaller slice. Neither repeats a key here.
func refundedLoop(orders []Order, refunds []Refund) (row RefundedRow) {
	if len(refunds) <= len(orders) {
		amounts := make(map[int64]float64, len(refunds))
		for _, r := range refunds {
			amounts[r.OrderID] = r.Amount
		}
		for i := range orders {
			if amount, ok := amounts[orders[i].ID]; ok {
				row = RefundedRow{row.Refunds + 1, row.Kept + orders[i].Total - amount}
			}
		}
		return row
	}
	totals := make(map[int64]float64, len(orders))
	for i := range orders {
		totals[orders[i].ID] = orders[i].Total
	}
	for _, r := range refunds {
		if total, ok := totals[r.OrderID]; ok {
			row = RefundedRow{row.Refunds + 1, row.Kept + total - r.Amount}
		}
	}
	return row
}
