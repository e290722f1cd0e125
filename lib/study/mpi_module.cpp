#include <mpi.h>

#include <exception>
#include <mutex>

#include "study/transport.hpp"

namespace beliefbench::study {
namespace {

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours_);
    MPI_Comm_free(&machine);
  }
  // Finalising waits for the other ranks. After an error they may never come; a rank that exits
  // without it makes mpirun end them.
  ~MpiTransport() override {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int ranks() const override { return ranks_; }
  [[nodiscard]] int ranks_on_this_machine() const override { return neighbours_; }

  void send(int receiver, std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, receiver, 0, MPI_COMM_WORLD);
  }

  std::optional<Message> receive() override {
    const std::scoped_lock lock(mutex_);
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_CHAR, &size);
    Message message{status.MPI_SOURCE, std::string(static_cast<std::size_t>(size), '\0')};
    MPI_Recv(message.text.data(), size, MPI_CHAR, message.sender, 0, MPI_COMM_WORLD, &status);
    return message;
  }

 private:
  int rank_ = 0;
  int ranks_ = 1;
  int neighbours_ = 1;
  std::mutex mutex_;
};

}  // namespace
}  // namespace beliefbench::study

beliefbench::study::Transport* beliefbench_open_mpi() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  return provided >= MPI_THREAD_SERIALIZED ? new beliefbench::study::MpiTransport : nullptr;
}
