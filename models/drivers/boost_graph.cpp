// Instantiates graph algorithms.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/betweenness_centrality.hpp>
#include <boost/graph/boyer_myrvold_planar_test.hpp>
#include <boost/graph/cuthill_mckee_ordering.hpp>
#include <boost/graph/johnson_all_pairs_shortest.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>
#include <boost/graph/max_cardinality_matching.hpp>
#include <boost/graph/stoer_wagner_min_cut.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/graph/transitive_closure.hpp>
#include <boost/graph/vf2_sub_graph_iso.hpp>

using namespace boost;

template <class Direction>
using Graph =
    adjacency_list<vecS, vecS, Direction, no_property,
                   property<edge_weight_t, int, property<edge_index_t, int>>>;

int undirected(Graph<undirectedS> &G, size_t *Vertices, double *Scores,
               Graph<undirectedS>::edge_descriptor *Edges) {
  brandes_betweenness_centrality(G, Scores);
  cuthill_mckee_ordering(G, Vertices);
  kruskal_minimum_spanning_tree(G, Edges);
  checked_edmonds_maximum_cardinality_matching(G, Vertices);
  return boyer_myrvold_planarity_test(G) +
         stoer_wagner_min_cut(G, get(edge_weight, G));
}

bool directed(Graph<bidirectionalS> &G, Graph<bidirectionalS> &H, int **Rows) {
  johnson_all_pairs_shortest_paths(G, Rows);
  strong_components(G, *Rows);
  transitive_closure(G, H);
  return vf2_subgraph_iso(G, H, [](auto, auto) { return true; });
}
