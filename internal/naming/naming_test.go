package naming

import "testing"

func TestNames(t *testing.T) {
	for _, c := range []struct{ name, snake, exported, unexported string }{
		{"UserID", "user_id", "UserID", "userID"},
		{"user_ids", "user_ids", "UserIDs", "userIDs"},
		{"TagIDs", "tag_ids", "TagIDs", "tagIDs"},
		{"HTTPStatus", "http_status", "HTTPStatus", "httpStatus"},
		{"Line2Total", "line2_total", "Line2Total", "line2Total"},
		{"sum(net price)", "sum_net_price", "SumNetPrice", "sumNetPrice"},
		{"größe", "größe", "Größe", "größe"},
		{"名前", "名前", "X名前", "名前"},
		{"2nd", "2nd", "X2nd", "x2nd"},
		{"?!", "", "X", "x"},
	} {
		if s, e, u := Snake(c.name), Exported(c.name), Unexported(c.name); s != c.snake || e != c.exported || u != c.unexported {
			t.Errorf("%s gives %s, %s and %s", c.name, s, e, u)
		}
	}
}
