0:{"a":"$@1","q":"","i":true,"b":"development"}
1:D"$2"
1:{"country":"DE","estimate":"unavailable"}
