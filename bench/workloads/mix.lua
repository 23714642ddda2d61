-- Tables, calls, arithmetic, sorting and patterns, on input drawn from a seed.
local state, rounds = ...

local function draw(limit)
  state = (state * 16807) % 2147483647
  return state % limit + 1
end

local function insert(node, key)
  if not node then return { key = key } end
  if key < node.key then
    node.left = insert(node.left, key)
  else
    node.right = insert(node.right, key)
  end
  return node
end

local function depths(node, depth)
  if not node then return 0 end
  return depth + depths(node.left, depth + 1) + depths(node.right, depth + 1)
end

local function tree()
  local root
  for _ = 1, 1000 + draw(1000) do root = insert(root, draw(100000)) end
  return depths(root, 1)
end

local function word()
  local letters = {}
  for i = 1, 1 + draw(5) do letters[i] = 96 + draw(9) end
  return string.char(table.unpack(letters))
end

local function concordance()
  local words, counts, sorted = {}, {}, {}
  for i = 1, 600 + draw(600) do words[i] = word() end
  local text = table.concat(words, " "):gsub("([aei])(%a)", "%2%1")
  for each in text:gmatch("%a+") do counts[each] = (counts[each] or 0) + 1 end
  for each in pairs(counts) do sorted[#sorted + 1] = each end
  table.sort(sorted, function(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  return table.concat(sorted, ",", 1, 20)
end

local function editDistance()
  local from, to, above = {}, {}, {}
  for i = 1, 80 + draw(80) do from[i], to[i] = draw(4), draw(4) end
  for j = 0, #to do above[j] = j end
  for i = 1, #from do
    local row = { [0] = i }
    for j = 1, #to do
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i] == to[j] and 0 or 1))
    end
    above = row
  end
  return above[#to]
end

local Spring = {}
Spring.__index = Spring

function Spring:step(dt)
  self.speed = self.speed - (self.stiffness * self.place + 0.1 * self.speed) * dt
  self.place = self.place + self.speed * dt
  return self.place
end

local function springs()
  local total = 0
  for _ = 1, 10 + draw(20) do
    local spring = setmetatable({ place = draw(100), speed = 0, stiffness = draw(9) }, Spring)
    for _ = 1, 300 do total = total + spring:step(0.01) end
  end
  return total
end

local results = {}
for _ = 1, rounds do
  for _, task in ipairs { tree, concordance, editDistance, springs } do
    results[#results + 1] = task()
  end
end
return table.concat(results, "\n")
