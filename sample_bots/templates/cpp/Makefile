CXXFLAGS = -std=c++17 -O2 -Wall
SOURCES = $(wildcard *.cpp)

bot: $(SOURCES) $(wildcard *.h) prebuild/libarena.a
	$(CXX) $(CXXFLAGS) -o $@ $(SOURCES) prebuild/libarena.a $$(pkg-config --libs grpc++ protobuf) -pthread

prebuild/libarena.a:
	$(MAKE) -C prebuild
