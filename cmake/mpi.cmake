# Defines the target mpi for the programs that run under mpirun, if there are both MPI and NCCL.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

if(MPI_FOUND AND TARGET gpuprim::distributed)
  # MPI's own target has compile flags that nvcc may not take.
  add_library(mpi INTERFACE)
  target_include_directories(mpi SYSTEM INTERFACE ${MPI_CXX_INCLUDE_DIRS})
  target_compile_definitions(mpi INTERFACE ${MPI_CXX_COMPILE_DEFINITIONS})
  target_link_libraries(mpi INTERFACE ${MPI_CXX_LIBRARIES})
endif()
