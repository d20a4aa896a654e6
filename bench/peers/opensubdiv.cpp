// Native OpenSubdiv as a peer. It reads a cage, and then answers one command per line:
// `refine` subdivides from the cage, `stencils` builds the table that `apply` uses, and `sums` measures the last result.
#include <iostream>
#include <memory>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/stencilTableFactory.h>
#include <opensubdiv/far/topologyDescriptor.h>
#include <string>
#include <vector>

using namespace OpenSubdiv;

struct Point {
  float x, y, z;
  void Clear() { x = y = z = 0; }
  void AddWithWeight(const Point &p, float weight) { x += weight * p.x, y += weight * p.y, z += weight * p.z; }
};

int main() {
  int levels, sides, vertexCount, faceCount;
  std::cin >> levels >> sides >> vertexCount >> faceCount;
  std::vector<Point> cage(vertexCount), points;
  std::vector<int> sizes(faceCount, sides), corners(faceCount * sides);
  for (auto &p : cage) std::cin >> p.x >> p.y >> p.z;
  for (auto &corner : corners) std::cin >> corner;
  Far::TopologyDescriptor descriptor;
  descriptor.numVertices = vertexCount;
  descriptor.numFaces = faceCount;
  descriptor.numVertsPerFace = sizes.data();
  descriptor.vertIndicesPerFace = corners.data();

  using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
  std::unique_ptr<Far::TopologyRefiner> refiner;
  std::unique_ptr<const Far::StencilTable> table;
  for (std::string command; std::cin >> command; std::cout << std::endl) {
    if (command == "refine") {
      refiner.reset(Factory::Create(descriptor, Factory::Options(sides == 3 ? Sdc::SCHEME_LOOP : Sdc::SCHEME_CATMARK)));
      refiner->RefineUniform(Far::TopologyRefiner::UniformOptions(levels));
      points = cage;
      for (int level = 1; level <= levels; level++) {
        std::vector<Point> finer(refiner->GetLevel(level).GetNumVertices());
        Far::PrimvarRefiner(*refiner).Interpolate(level, points, finer);
        points.swap(finer);
      }
    } else if (command == "stencils") {
      Far::StencilTableFactory::Options options;
      options.generateIntermediateLevels = false;
      options.generateOffsets = true;
      table.reset(Far::StencilTableFactory::Create(*refiner, options));
      points.assign(points.size(), Point{});
    } else if (command == "apply") {
      table->UpdateValues(cage.data(), points.data());
    } else {
      double sumOfSquares = 0;
      for (auto &p : points) sumOfSquares += p.x * p.x + p.y * p.y + p.z * p.z;
      std::cout.precision(12);
      std::cout << refiner->GetLevel(levels).GetNumFaces() << ' ' << points.size() << ' ' << sumOfSquares;
    }
  }
}
