// Recast, Detour and DetourCrowd as a peer. It reads commands from standard input, and answers each with one line.

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <vector>

namespace {

template <typename T> std::vector<T> read_list() {
    size_t count;
    std::cin >> count;
    std::vector<T> list(count);
    for (T &item : list) std::cin >> item;
    return list;
}

void require(bool holds) {
    if (!holds) std::exit(1);
}

// With the settings of Recast's demo.
dtNavMesh *bake(const std::vector<float> &vertices, const std::vector<int> &corners, float cell) {
    const float cell_height = 0.2f;
    const int height = 10, climb = 4, radius = int(std::ceil(0.6f / cell));
    const int vertex_count = int(vertices.size() / 3), count = int(corners.size() / 3);
    rcContext context(false);
    float low[3], high[3];
    int width, depth;
    rcCalcBounds(vertices.data(), vertex_count, low, high);
    rcCalcGridSize(low, high, cell, &width, &depth);
    rcHeightfield *field = rcAllocHeightfield();
    require(rcCreateHeightfield(&context, *field, width, depth, low, high, cell, cell_height));
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(&context, 45, vertices.data(), vertex_count, corners.data(), count, areas.data());
    require(rcRasterizeTriangles(&context, vertices.data(), vertex_count, corners.data(), areas.data(), count, *field, climb));
    rcFilterLowHangingWalkableObstacles(&context, climb, *field);
    rcFilterLedgeSpans(&context, height, climb, *field);
    rcFilterWalkableLowHeightSpans(&context, height, *field);
    rcCompactHeightfield *compact = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    require(rcBuildCompactHeightfield(&context, height, climb, *field, *compact) &&
            rcErodeWalkableArea(&context, radius, *compact) && rcBuildDistanceField(&context, *compact) &&
            rcBuildRegions(&context, *compact, 0, 64, 400) && rcBuildContours(&context, *compact, 1.3f, 40, *contours) &&
            rcBuildPolyMesh(&context, *contours, 6, *polygons) &&
            rcBuildPolyMeshDetail(&context, *polygons, *compact, 6 * cell, cell_height, *detail));
    std::fill_n(polygons->flags, polygons->npolys, 1);

    dtNavMeshCreateParams made{};
    made.verts = polygons->verts, made.vertCount = polygons->nverts, made.nvp = polygons->nvp;
    made.polys = polygons->polys, made.polyCount = polygons->npolys;
    made.polyAreas = polygons->areas, made.polyFlags = polygons->flags;
    made.detailMeshes = detail->meshes, made.detailVerts = detail->verts, made.detailVertsCount = detail->nverts;
    made.detailTris = detail->tris, made.detailTriCount = detail->ntris;
    made.walkableHeight = 2, made.walkableRadius = 0.6f, made.walkableClimb = 0.9f;
    made.cs = cell, made.ch = cell_height, made.buildBvTree = true;
    dtVcopy(made.bmin, polygons->bmin), dtVcopy(made.bmax, polygons->bmax);
    unsigned char *data;
    int size;
    dtNavMesh *mesh = dtAllocNavMesh();
    require(dtCreateNavMeshData(&made, &data, &size) && dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA)));
    return mesh;
}

const float REACH[3] = {1.6f, 2, 1.6f};

// The length of the straightened path, -1 if there is none, and -2 if an end is not on the ground.
float path_length(const dtNavMeshQuery &query, const float *ends, bool is_checked) {
    const dtQueryFilter filter;
    dtPolyRef first = 0, last = 0, corridor[1024];
    float from[3], to[3], corners[3 * 1024], length = 0;
    int polygons = 0, count = 0;
    query.findNearestPoly(ends, REACH, &filter, &first, from);
    query.findNearestPoly(ends + 3, REACH, &filter, &last, to);
    const auto is_off = [](const float *end, const float *found) { return dtVdist2D(end, found) > 0.01f || dtVdist(end, found) > 0.8f; };
    if (!first || !last || (is_checked && (is_off(ends, from) || is_off(ends + 3, to)))) return -2;
    query.findPath(first, last, from, to, &filter, corridor, &polygons, 1024);
    if (polygons == 0 || corridor[polygons - 1] != last) return -1;
    query.findStraightPath(from, to, corridor, polygons, corners, nullptr, nullptr, &count, 1024);
    for (int at = 1; at < count; at++) length += dtVdist2D(corners + 3 * at - 3, corners + 3 * at);
    return length;
}

void add_walkers(dtCrowd &crowd, const dtNavMeshQuery &query, const std::vector<float> &walks, float radius, float speed, float range) {
    dtCrowdAgentParams body{};
    body.radius = radius, body.height = 2, body.maxSpeed = speed, body.maxAcceleration = 10 * speed;
    body.collisionQueryRange = range, body.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    for (size_t at = 0; at < walks.size(); at += 6) {
        dtPolyRef polygon;
        float goal[3];
        query.findNearestPoly(&walks[at + 3], REACH, crowd.getFilter(0), &polygon, goal);
        require(crowd.requestMoveTarget(crowd.addAgent(&walks[at], &body), polygon, goal));
    }
}

} // namespace

int main() {
    dtNavMesh *mesh = nullptr;
    dtNavMeshQuery query;
    dtCrowd crowd;
    std::vector<float> ends;
    for (std::string command; std::cin >> command; std::cout << std::endl) {
        const auto began = std::chrono::steady_clock::now();
        const auto elapsed = [&] { return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count(); };
        if (command == "bake") {
            const auto cell = read_list<float>(), vertices = read_list<float>();
            mesh = bake(vertices, read_list<int>(), cell[0]);
            require(dtStatusSucceed(query.init(mesh, 4096)));
        } else if (command == "lengths") {
            ends = read_list<float>();
            for (size_t at = 0; at < ends.size(); at += 6) std::cout << path_length(query, &ends[at], true) << ' ';
        } else if (command == "time") {
            float sum = 0;
            for (size_t at = 0; at < ends.size(); at += 6) sum += path_length(query, &ends[at], false);
            std::cout << elapsed() << ' ' << sum;
        } else if (command == "crowd") {
            const auto body = read_list<float>(), walks = read_list<float>();
            require(crowd.init(int(walks.size() / 6), body[0], mesh));
            add_walkers(crowd, query, walks, body[0], body[1], body[2]);
        } else if (command == "tick") {
            crowd.update(read_list<float>()[0], nullptr);
        } else if (command == "positions") {
            for (int at = 0; at < crowd.getAgentCount(); at++) std::cout << crowd.getAgent(at)->npos[0] << ' ' << crowd.getAgent(at)->npos[2] << ' ';
        }
    }
}
