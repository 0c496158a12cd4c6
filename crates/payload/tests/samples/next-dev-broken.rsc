3:"$Sreact.fragment"
5:"[project]/node_modules/next/dist/client/components/layout-router.js [app-client] (ecmascript)"
6:"/_next/static/chunks/node_modules_next_dist_11z0esw1whiw4._.js"
7:"/_next/static/chunks/_0d5i378p_7t_8._.js"
8:I["$5",["$6","$7"],"default"]
a:"[project]/node_modules/next/dist/client/components/render-from-template-context.js [app-client] (ecmascript)"
b:I["$a",["$6","$7"],"default"]
10:"[project]/node_modules/next/dist/next-devtools/userspace/app/segment-explorer-node.js [app-client] (ecmascript)"
11:I["$10",["$6","$7"],"SegmentViewNode"]
1d:"[project]/node_modules/next/dist/lib/framework/boundary-components.js [app-client] (ecmascript)"
1e:I["$1d",["$6","$7"],"OutletBoundary"]
20:"$Sreact.suspense"
2d:"ViewportBoundary"
2e:I["$1d",["$6","$7"],"$2d"]
37:"MetadataBoundary"
38:I["$1d",["$6","$7"],"$37"]
c:X
12:D"$16"
12:D"$13"
17:D"$1a"
17:D"$18"
17:D"$1c"
17:["$","$L1e",null,{"children":["$","$20",null,{"name":"Next.MetadataOutlet","children":"$@21"},"$18","$1f",1]},"$18","$1b",1]
d:[["children",{"s":"__PAGE__","d":{"r":["$","$3","c",{"children":[["$","$L11","c-page",{"type":"page","pagePath":"broken/page.tsx","children":"$L12"},null,"$f",1],null,"$17"]},null,"$e",0],"p":false,"v":null}}]]
1:[["children",{"s":"broken","d":{"r":["$","$3","c",{"children":[null,["$","$L8",null,{"parallelRouterKey":"children","error":"$undefined","errorStyles":"$undefined","errorScripts":"$undefined","template":["$","$Lb",null,{},null,"$9",1],"templateStyles":"$undefined","templateScripts":"$undefined","notFound":"$undefined","forbidden":"$undefined","unauthorized":"$undefined","segmentViewBoundaries":["$undefined","$undefined","$undefined","$undefined"]},null,"$4",1]]},null,"$2",0],"p":false,"v":"$c"},"c":"$Qd"}]]
23:D"$26"
23:D"$24"
23:D"$27"
23:null
28:D"$2a"
28:D"$29"
28:D"$2c"
2f:D"$31"
2f:D"$30"
28:["$","$L2e","523dc9f7v",{"children":"$L2f"},"$29","$2b",1]
32:D"$34"
32:D"$33"
32:D"$36"
3b:D"$3d"
3b:D"$3c"
3e:D"$40"
3e:D"$3f"
3e:D"$41"
3e:null
32:["$","$L38","523dc9f7m",{"children":[["$","div",null,{"hidden":true,"children":["$","$20",null,{"name":"Next.Metadata","children":"$L3b"},"$33","$3a",1]},"$33","$39",1],"$3e"]},"$33","$35",1]
0:{"q":"","i":true,"S":false,"r":"$undefined","b":"development","t":{"t":{"s":"","h":16,"d":{"r":null,"p":true,"v":null},"c":"$Q1"},"h":{"r":["$","$3","h",{"children":["$23","$28","$32"]},null,"$22",0],"p":false,"v":null}}}
c:C
12:D"$42"
12:E{"digest":"2677074933","name":"TypeError","message":"No stock service","stack":[["Page","/shop/.next/dev/server/chunks/ssr/[root-of-the-server]__18gnehz_lbryt._.js",12,11,0,0,false]],"env":"Server","owner":"$13"}
2f:D"$43"
2f:[["$","meta","0",{"charSet":"utf-8"},"$18","$44",0],["$","meta","1",{"name":"viewport","content":"width=device-width, initial-scale=1"},"$18","$45",0]]
4b:"[project]/node_modules/next/dist/lib/metadata/generate/icon-mark.js [app-client] (ecmascript)"
4c:I["$4b",["$6","$7"],"IconMark"]
21:D"$46"
21:null
3b:D"$47"
3b:[["$","title","0",{"children":"Shop"},"$18","$48",0],["$","link","1",{"rel":"icon","href":"data:,"},"$18","$49",0],["$","$L4c","2",{},"$18","$4a",0]]
