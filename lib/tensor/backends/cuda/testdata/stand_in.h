// What joins the stand-in's driver, in stand_in.cc, to its threads, in threads.cc.
#pragma once
#include <functional>
#include <map>
#include <string>
#include <vector>

using Body = std::function<void()>;

struct Kernel {
  std::string name;
  // Whether its threads ever wait for each other.
  bool hasBarriers;
  // Copies the arguments, as the driver does, and gives what each thread runs.
  std::function<Body(void**)> bind;
};

std::map<std::string, Kernel>& kernels();
void run(const Kernel& kernel, unsigned blocks, const Body& body);
extern const unsigned THREADS_IN_BLOCK;
