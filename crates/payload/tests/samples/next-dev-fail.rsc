0:{"a":"$@1","q":"","i":true,"b":"development"}
1:D"$2"
1:E{"digest":"2200538596","name":"Error","message":"Out of stock","stack":[["fail","/shop/.next/dev/server/chunks/ssr/_1yyl3bmm1k160._.js",42,11,0,0,false]],"env":"Server","owner":null}
