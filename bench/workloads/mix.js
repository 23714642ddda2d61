// Objects, closures, arithmetic, sorting and strings, on input drawn from a seed.
function main(state, rounds) {
  function draw(limit) {
    state = (state * 16807) % 2147483647;
    return state % limit;
  }

  function Queue() { this.heap = []; }
  Queue.prototype.add = function (item) {
    var heap = this.heap, at = heap.length;
    while (at > 0 && heap[(at - 1) >> 1].cost > item.cost) {
      heap[at] = heap[(at - 1) >> 1];
      at = (at - 1) >> 1;
    }
    heap[at] = item;
  };

  function queue() {
    var waiting = new Queue();
    for (var left = 300 + draw(300); left > 0; left--) waiting.add({ cost: draw(10000) });
    return waiting.heap.reduce(function (sum, item, at) { return sum ^ (item.cost * at); }, 0);
  }

  function sieve() {
    var limit = 1000 + draw(1000), struck = [], count = 0;
    for (var i = 0; i < limit; i++) struck[i] = false;
    for (i = 2; i < limit; i++) {
      if (struck[i]) continue;
      count++;
      for (var j = i * i; j < limit; j += i) struck[j] = true;
    }
    return count;
  }

  function index() {
    var places = {};
    for (var at = 200 + draw(200); at > 0; at--) {
      var word = draw(600).toString(7).replace(/0+/g, "x");
      (places[word] = places[word] || []).push(at);
    }
    return Object.keys(JSON.parse(JSON.stringify(places))).sort().slice(0, 20).join();
  }

  var results = [];
  while (rounds-- > 0) results.push(queue(), sieve(), index());
  return results.join("\n");
}
