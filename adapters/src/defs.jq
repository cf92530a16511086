# Definitions that jq has and jaq lacks, and those in which jaq's result differs from jq's.

def tonumber:
  if isnumber then .
  else first((strings | fromjson? | numbers), error("cannot read \(tojson) as a number")) end;
def transpose: [range(map(length) | max // 0) as $column | map(.[$column])];
def in(container): . as $key | container | has($key);
def inside(whole): . as $part | whole | contains($part);
def index($part): indices($part) | first;
def rindex($part): indices($part) | last;
def toarray: if isarray then . else [.] end;
def leaf_paths: paths(scalars);
def IN(candidates): . as $value | any(candidates; . == $value);
def IN(source; candidates): any(source; IN(candidates));
def INDEX(source; key): reduce source as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);

# Last path first, so that one deletion does not move the next.
def delpaths($paths): reduce ($paths | unique | reverse[]) as $path (.; getpath($path) |= empty);
def del(target): delpaths([path(target)]);
def join($separator): [.[] | ($separator, if . == null then "" else tostring end)][1:] | add // "";
def from_entries:
  reduce .[] as $entry ({};
    .[$entry | .key // .k // .name // .Key // .Name | tostring]
      = ($entry | if has("value") then .value elif has("v") then .v else .Value end));
def with_entries(change): to_entries | map(change) | from_entries;

def @json: tojson;
def @csv: map(if isstring then "\"\(gsub("\""; "\"\""))\"" end) | join(",");
def @tsv:
  map(if isstring then gsub("\\\\"; "\\\\") | gsub("\t"; "\\t") | gsub("\n"; "\\n") | gsub("\r"; "\\r") end)
  | join("\t");
